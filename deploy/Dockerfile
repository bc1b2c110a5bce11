# From the repository's root: docker build -f deploy/Dockerfile -t mnemogate .
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 PATH=/opt/venv/bin:$PATH HF_HOME=/opt/models/huggingface XDG_CACHE_HOME=/opt/models
WORKDIR /src
RUN python -m venv /opt/venv

# For another embedder or a reranker, build with --build-arg EXTRAS=torch.
# torch then comes first, and from PyTorch's own index: the default build brings gigabytes of CUDA.
ARG EXTRAS=
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt ./
RUN [ -z "${EXTRAS}" ] || pip install --index-url "${TORCH_INDEX}" --constraint constraints.txt torch

COPY LICENSE README.md pyproject.toml ./
COPY gateway gateway
COPY memory_core memory_core
RUN pip install --constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}"

# Fails if a model cannot be had, so that no image goes out without one.
RUN mnemogate fetch && chmod -R a+rX /opt/models


FROM ${BASE}
RUN useradd --uid 10001 --create-home mnemogate && install -d -o mnemogate -g mnemogate -m 700 /data
COPY --from=build /opt/venv /opt/venv
COPY --from=build /opt/models /opt/models
ENV PATH=/opt/venv/bin:$PATH HF_HOME=/opt/models/huggingface XDG_CACHE_HOME=/opt/models \
    MNEMOGATE_CONFIG=/etc/mnemogate/config.yaml PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 4000
HEALTHCHECK --interval=10s --start-period=120s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:4000/health/ready', timeout=5)"]
ENTRYPOINT ["mnemogate"]
CMD ["serve", "--host", "0.0.0.0"]
