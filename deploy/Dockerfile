# From the repository's root: docker build -f deploy/Dockerfile -t jostle .
FROM rust:1.94-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked -p jostle-cli

FROM debian:bookworm-slim
RUN install -d -o 10001 -g 10001 /data
COPY --from=build /src/target/release/jostle /usr/local/bin/jostle
USER 10001:10001
ENV JOSTLE_BIND=0.0.0.0:7878 JOSTLE_LOG_FORMAT=json
EXPOSE 7878
ENTRYPOINT ["jostle", "serve"]
