{{- $controllers := include "yurt-toolkit.controllers" . | splitList " " }}
{{- $workloadControllers := without $controllers "nodepool" "platformadmin" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurt-toolkit
  labels:
    {{- include "yurt-toolkit.labels" . | nindent 4 }}
rules:
  # To notice other copies, and OpenYurt's own manager, in any namespace.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      - nodepools.apps.openyurt.io
      - yurtappsets.apps.openyurt.io
      - yurtappdaemons.apps.openyurt.io
      - yurtappoverriders.apps.openyurt.io
    verbs: [get, list, watch]
  - apiGroups: [apps.openyurt.io]
    resources: [nodepools]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]

  {{- if has "nodepool" $controllers }}
  - apiGroups: [apps.openyurt.io]
    resources: [nodepools/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch, patch]
  {{- end }}

  {{- range $workloadControllers }}
  - apiGroups: [apps.openyurt.io]
    resources: [{{ . }}s]
    verbs: [get, list, watch]
  - apiGroups: [apps.openyurt.io]
    resources: [{{ . }}s/status]
    verbs: [patch]
  # Some clusters ask for this of whoever sets blockOwnerDeletion.
  - apiGroups: [apps.openyurt.io]
    resources: [{{ . }}s/finalizers]
    verbs: [update]
  {{- end }}

  {{- if $workloadControllers }}
  - apiGroups: [apps.openyurt.io]
    resources: [yurtappoverriders]
    verbs: [list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [rolloutplans.rollouts.yurt-toolkit]
    verbs: [get, list, watch]
  - apiGroups: [rollouts.yurt-toolkit]
    resources: [rolloutplans]
    verbs: [list, watch]
  # To free a StatefulSet whose pod is stuck on an old revision.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, delete]
  # A rollout asks which pools are offline, and a deleted NodePool keeps its workloads while it has nodes.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [get, list, watch, create, patch, delete]
  {{- end }}

  {{- if has "platformadmin" $controllers }}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [platformadmins.iot.openyurt.io]
    verbs: [get, list, watch]
  - apiGroups: [iot.openyurt.io]
    resources: [platformadmins]
    verbs: [list, watch, patch]
  - apiGroups: [iot.openyurt.io]
    resources: [platformadmins/status]
    verbs: [patch]
  - apiGroups: [iot.openyurt.io]
    resources: [platformadmins/finalizers]
    verbs: [update]
  - apiGroups: [apps.openyurt.io]
    resources: [yurtappsets]
    verbs: [get, list, watch, create, update, delete]
  # A framework may name any ConfigMap or Service. Only those with OpenYurt's label are watched.
  - apiGroups: [""]
    resources: [configmaps, services]
    verbs: [get, list, watch, create, update, delete]
  {{- end }}

  {{- if .Values.webhooks.enabled }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [yurt-toolkit]
    verbs: [get, update]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      - nodepools.apps.openyurt.io
      - yurtappsets.apps.openyurt.io
      - platformadmins.iot.openyurt.io
    verbs: [get, list, watch, patch]
  {{- end }}
