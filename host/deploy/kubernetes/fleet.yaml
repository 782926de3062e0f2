apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: runhost-host
spec:
  # No `replicas`: the autoscaler owns it, and applying a number would drain the servers above it.
  #
  # The autoscaler works out what it can spare by removing servers in this order, Allocated or not. Packed orders them
  # by node, and so would give up busy ones. The pods' affinity below packs the nodes instead.
  scheduling: Distributed
  priorities:
    - { type: Counter, key: rooms, order: Descending }
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 25%, maxUnavailable: 25% }
  # Agones never removes an Allocated server. It labels those that it no longer wants, and they drain.
  allocationOverflow:
    labels: { runhost.dev/drain: "true" }
  template:
    spec:
      ports:
        # One host port for both: WebSocket and HTTP over TCP, and WebTransport over UDP.
        - { name: default, portPolicy: Dynamic, protocol: TCPUDP, containerPort: 7400 }
      counters:
        # Keep RUNHOST_MAX_RUNS the same.
        rooms: { count: 0, capacity: 16 }
      # A minute of silence, which is time enough to restart after a crash.
      health: { initialDelaySeconds: 10, periodSeconds: 10, failureThreshold: 6 }
      # It promises an exit within ten minutes of SIGTERM. Its runs move to other servers meanwhile.
      eviction: { safe: Always }
      template:
        metadata:
          labels: { app.kubernetes.io/name: runhost, app.kubernetes.io/component: host }
        spec:
          # No `serviceAccountName`: Agones then gives its own to the sidecar, and hides the token from runhost.
          #
          # A crashed container comes back with its volume and address, and resumes its runs. Agones's default is Never.
          restartPolicy: OnFailure
          # More than RUNHOST_DRAIN_SECONDS.
          terminationGracePeriodSeconds: 180
          # A Service named runhost would set RUNHOST_PORT to tcp://..., which runhost would take for --port.
          enableServiceLinks: false
          subdomain: runhost-host
          affinity:
            podAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  podAffinityTerm:
                    topologyKey: kubernetes.io/hostname
                    labelSelector:
                      matchLabels: { agones.dev/role: gameserver }
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            seccompProfile: { type: RuntimeDefault }
          containers:
            # No probes. Agones starts counting missed pings only when the liveness probe that it adds is called.
            - name: host
              image: runhost
              args: [host, --agones]
              env:
                - { name: RUNHOST_API, value: "http://runhost-api:7400" }
                - { name: RUNHOST_LOG_FORMAT, value: json }
                # 16 rooms of 64 seats fit --capacity, so rooms, which the autoscaler counts, run out before seats do.
                - { name: RUNHOST_MAX_RUNS, value: "16" }
                # The longest run and its report, at the default timing.
                - { name: RUNHOST_DRAIN_SECONDS, value: "170" }
                # As many as the CPUs requested. With no CPU limit, the default is all of the node's.
                - { name: RUNHOST_THREADS, value: "2" }
                - { name: TOKIO_WORKER_THREADS, value: "2" }
                - name: RUNHOST_ROOM_SECRET
                  valueFrom: { secretKeyRef: { name: runhost, key: room-secret } }
                - name: RUNHOST_ROOM_SECRET_ALSO
                  valueFrom: { secretKeyRef: { name: runhost, key: room-secret-also, optional: true } }
              # No CPU limit: throttling would stall every room whenever a compile used up the quota.
              # Memory: two compiles of 2 GiB, 16 missions of 64 MiB, and 1 GiB for the rest. Going over kills them all.
              # Disk: 2 GiB of artifacts, 1 GiB of recordings, and the journals.
              resources:
                requests: { cpu: "2", memory: 6Gi, ephemeral-storage: 4Gi }
                limits: { memory: 6Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: data, mountPath: /data }
          volumes:
            # It outlives the container, and not the pod. No `sizeLimit`, which evicts the pod when it is passed.
            - { name: data, emptyDir: {} }
---
# Names each game server NAME.runhost-host, for a TLS proxy and for Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: runhost-host
spec:
  clusterIP: None
  # Dropped players must still find a pod that is terminating.
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: runhost, app.kubernetes.io/component: host }
  ports:
    - { name: http, port: 7400 }
