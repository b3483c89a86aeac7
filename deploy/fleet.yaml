# Needs Agones with counters (CountsAndLists), the image pushed where the cluster can pull it, and:
#   kubectl create secret generic jostle --from-literal=admin-token="$(openssl rand -hex 32)"
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: jostle
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 7878
          protocol: TCP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          capacity: 500
        # Agones refuses a count above its capacity, so keep these two at JOSTLE_MAX_ROOMS, and at that times max_players.
        rooms:
          count: 0
          capacity: 60
        seats:
          count: 0
          capacity: 480
      template:
        spec:
          containers:
            - name: jostle
              image: jostle:0.1.0
              env:
                - name: JOSTLE_MAX_ROOMS
                  value: "60"
                - name: JOSTLE_SETTINGS
                  value: '{"max_players": 8}'
                - name: JOSTLE_ADMIN_TOKEN
                  valueFrom:
                    secretKeyRef:
                      name: jostle
                      key: admin-token
              resources:
                requests:
                  cpu: "2"
                  memory: 256Mi
                limits:
                  memory: 1Gi
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
