apiVersion: apps/v1
kind: Deployment
metadata:
  name: mnemogate-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: mnemogate, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mnemogate, app.kubernetes.io/component: worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 50  # longer than drain_seconds
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: mnemogate
          args: [worker, --host, 0.0.0.0, --port, "4000"]
          ports:
            - {name: http, containerPort: 4000}
          envFrom:
            - secretRef: {name: mnemogate}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2560Mi}
          startupProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/mnemogate, readOnly: true}
            - {name: keys, mountPath: /etc/mnemogate-keys, readOnly: true}
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: mnemogate}}
        - {name: keys, secret: {secretName: mnemogate-keys, defaultMode: 0440}}
        - {name: data, emptyDir: {sizeLimit: 2Gi}}  # holds turns only while both Redis and PostgreSQL are down
        - {name: tmp, emptyDir: {sizeLimit: 256Mi}}
