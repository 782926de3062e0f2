apiVersion: apps/v1
kind: Deployment
metadata:
  name: runhost-api
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app.kubernetes.io/name: runhost, app.kubernetes.io/component: api }
  template:
    metadata:
      labels: { app.kubernetes.io/name: runhost, app.kubernetes.io/component: api }
    spec:
      automountServiceAccountToken: false
      # A Service named runhost would set RUNHOST_PORT to tcp://..., which runhost would take for --port.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: runhost, app.kubernetes.io/component: api }
      containers:
        - name: api
          image: runhost
          args: [api]
          ports:
            - { name: http, containerPort: 7400 }
          env:
            # Game servers fetch artifacts and report here. A run outlasts any one pod, so it is the Service.
            - { name: RUNHOST_PUBLIC_URL, value: "http://runhost-api:7400" }
            # For failover, let players reach /api/v1/find, and give that address as RUNHOST_PLAYERS_URL.
            - { name: RUNHOST_LOG_FORMAT, value: json }
            - name: RUNHOST_DATABASE_URL
              valueFrom: { secretKeyRef: { name: runhost, key: database-url } }
            - name: RUNHOST_API_KEY
              valueFrom: { secretKeyRef: { name: runhost, key: api-key } }
            - name: RUNHOST_API_KEY_ALSO
              valueFrom: { secretKeyRef: { name: runhost, key: api-key-also, optional: true } }
            - name: RUNHOST_ROOM_SECRET
              valueFrom: { secretKeyRef: { name: runhost, key: room-secret } }
            - name: RUNHOST_ROOM_SECRET_ALSO
              valueFrom: { secretKeyRef: { name: runhost, key: room-secret-also, optional: true } }
            - name: RUNHOST_WEBHOOK_URL
              valueFrom: { secretKeyRef: { name: runhost, key: webhook-url, optional: true } }
            - name: RUNHOST_WEBHOOK_SECRET
              valueFrom: { secretKeyRef: { name: runhost, key: webhook-secret, optional: true } }
            - name: RUNHOST_WEBHOOK_SECRET_ALSO
              valueFrom: { secretKeyRef: { name: runhost, key: webhook-secret-also, optional: true } }
          # It answers nothing until it has migrated the database.
          startupProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /health, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /api/v1/ready, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # Time to leave the Service, and to finish placing runs, before SIGTERM.
            preStop:
              sleep: { seconds: 15 }
          resources:
            requests: { cpu: 250m, memory: 1Gi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
      volumes:
        # It must be writable, but with PostgreSQL nothing is kept in it.
        - { name: data, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: runhost-api
spec:
  selector: { app.kubernetes.io/name: runhost, app.kubernetes.io/component: api }
  ports:
    - { name: http, port: 7400, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: runhost-api
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: runhost, app.kubernetes.io/component: api }
