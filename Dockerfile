FROM node:20.20.2-bookworm AS build
WORKDIR /source
COPY . .
RUN npm run build \
  && tar --extract --file "$(npm pack --ignore-scripts --silent)" \
  && npm prune --omit=dev --ignore-scripts \
  && mv node_modules package/

FROM node:20.20.2-bookworm-slim
# Temporal's native client verifies TLS against the system's certificates.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/package /opt/muster
RUN ln -s /opt/muster/dist/cli/main.js /usr/local/bin/muster
USER node
WORKDIR /home/node
# A volume that is mounted here takes this folder's owner.
RUN mkdir -p .cache/muster
EXPOSE 7400
ENTRYPOINT ["muster"]
CMD ["serve", "--host", "0.0.0.0"]
