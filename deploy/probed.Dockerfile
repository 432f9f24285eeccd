# An image that has no shell, plus a static wget with which to check its health.
ARG IMAGE
FROM ${IMAGE}
COPY --from=busybox:1.37.0-musl /bin/wget /probe/wget
