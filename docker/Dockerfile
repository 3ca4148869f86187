# With no TORCH_INDEX, this has pip's default torch, which is the CUDA build.
FROM python:3.11-slim-bookworm

ARG TORCH_INDEX=""
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 TOXMARK_DATA_DIR=/data HOME=/data
COPY requirements.lock /source/
# The lock file pins it.
# hadolint ignore=DL3013
RUN pip install ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} "$(grep '^torch==' /source/requirements.lock)"

COPY . /source
RUN pip install --constraint /source/requirements.lock "/source[s3]" \
    && useradd --uid 1000 --home-dir /data --create-home toxmark

USER 1000
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["toxmark"]
CMD ["serve", "--host", "0.0.0.0"]
