apiVersion: v1
kind: Service
metadata:
  name: checkout
  annotations:
    openyurt.io/topologyKeys: openyurt.io/nodepool
spec:
  selector:
    app: checkout
  ports:
    - name: http
      port: 80
      targetPort: http
