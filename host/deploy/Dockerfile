# From the repository's root: docker build -f host/deploy/Dockerfile -t runhost .

FROM node:20-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
# host/web/build.rs builds the pages with npm.
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
RUN rustup component add llvm-tools
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target,sharing=locked \
    binary=$(host/deploy/optimise) \
    && install -s "$binary" /usr/local/bin/runhost

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home --shell /usr/sbin/nologin runhost \
    && install -d -o runhost -g runhost -m 0700 /data
COPY LICENSE-APACHE LICENSE-MIT /usr/share/doc/runhost/
COPY --from=build /usr/local/bin/runhost /usr/local/bin/runhost
# By number, so that Kubernetes can tell that it isn't root.
USER 10001:10001
WORKDIR /data
ENV RUNHOST_BIND=0.0.0.0 RUNHOST_DATA=/data
EXPOSE 7400 7400/udp
# Process 1 never gets a signal that it has no handler for, and runhost has none while it waits for its database or
# for Agones. tini passes signals to runhost alone, so a compile goes on during a drain.
ENTRYPOINT ["/usr/bin/tini", "--", "/usr/local/bin/runhost"]
CMD ["serve"]
