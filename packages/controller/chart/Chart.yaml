apiVersion: v2
name: yurt-toolkit
description: Controllers and webhooks for OpenYurt's NodePools, YurtAppSets, YurtAppDaemons and PlatformAdmins
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.18.0-0"
keywords:
  - openyurt
  - edge
