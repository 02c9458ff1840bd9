FROM python:3.12-slim AS build
WORKDIR /source
RUN pip install --no-cache-dir uv && uv venv /opt/quakeapp
COPY . .
# The lock is a constraint here, so that the test tools in it stay out of the image.
RUN uv pip install --python /opt/quakeapp --no-cache --compile-bytecode --constraint requirements.txt .

FROM python:3.12-slim
RUN useradd --system --uid 10001 --create-home quakeapp \
    && install -d -o quakeapp -m 700 /data /data/uploads /cache
COPY --from=build /opt/quakeapp /opt/quakeapp
ENV PATH=/opt/quakeapp/bin:$PATH QUAKEAPP_HOME=/data QUAKEAPP_CACHE=/cache QUAKEAPP_LOGS=json
USER 10001
EXPOSE 8000
ENTRYPOINT ["quakeapp"]
CMD ["up", "--host", "0.0.0.0"]
