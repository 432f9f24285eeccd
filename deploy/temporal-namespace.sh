#!/bin/sh
# Makes the namespace if it is missing. The server's port opens a little before it can answer.
set -u

for _ in $(seq 60); do
  temporal operator namespace describe --namespace "$TEMPORAL_NAMESPACE" >/dev/null 2>&1 && exit 0
  temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention 720h || sleep 2
done
echo "The namespace $TEMPORAL_NAMESPACE could not be made at $TEMPORAL_ADDRESS." >&2
exit 1
