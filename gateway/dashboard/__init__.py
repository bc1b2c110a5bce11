"""The dashboard at /ui."""

from fastapi import FastAPI


def add_dashboard(app: FastAPI) -> None: ...
