# EdgeX in one shop, for its fridge sensors.
apiVersion: iot.openyurt.io/v1beta1
kind: PlatformAdmin
metadata:
  name: sensors
spec:
  platform: edgex
  version: napa
  nodepools:
    - hamburg
