FROM python:3.11-slim AS build
WORKDIR /src
RUN pip install --no-cache-dir uv==0.14.0
COPY pyproject.toml requirements.txt README.md LICENSE openenv.yaml ./
COPY data_cleaning_env data_cleaning_env
# uv reads pyproject.toml, which leaves out gradio.
RUN uv venv /opt/venv \
    && uv pip install --no-cache --compile-bytecode --python /opt/venv --constraint requirements.txt .

FROM python:3.11-slim
RUN useradd --create-home --uid 1000 user
COPY --from=build /opt/venv /opt/venv
WORKDIR /home/user/app
COPY --chown=user inference.py openenv.yaml ./
RUN chown user .
USER 1000
# A Space's proxy reaches the container from a private address. Trusting it keeps visitors' addresses apart.
# `openenv push` rewrites the file unless ENABLE_WEB_INTERFACE is named; /web is always on.
ENV PATH=/opt/venv/bin:$PATH \
    FORWARDED_ALLOW_IPS=127.0.0.1,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16 \
    ENABLE_WEB_INTERFACE=true
EXPOSE 7860 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:7860/health', timeout=4)"]
CMD ["server", "--host", "0.0.0.0", "--port", "7860", "--port", "8000"]
