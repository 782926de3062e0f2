apiVersion: v1
kind: Namespace
metadata:
  name: runhost
  labels:
    # Players reach a game server at a host port, which both stricter levels forbid.
    pod-security.kubernetes.io/enforce: privileged
