apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: yurt-toolkit
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "yurt-toolkit.labels" . | nindent 4 }}
# RBAC cannot limit "create" to a name.
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames:
      - yurt-toolkit
      # For what a leader with other flags leaves to this release.
      {{- range include "yurt-toolkit.controllers" . | splitList " " }}
      - yurt-toolkit-{{ . }}
      {{- end }}
      {{- if .Values.webhooks.enabled }}
      - yurt-toolkit-webhooks
      {{- end }}
    verbs: [get, update]
  {{- if .Values.webhooks.enabled }}
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [yurt-toolkit-webhook-certs]
    verbs: [get, update]
  {{- end }}
