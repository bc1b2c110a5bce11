"""Importing histories."""

from fastapi import APIRouter

router = APIRouter(tags=["Import"])
