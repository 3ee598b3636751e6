apiVersion: v1
kind: ServiceAccount
metadata:
  name: yurt-toolkit
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "yurt-toolkit.labels" . | nindent 4 }}
{{- range $role := list "Role" "ClusterRole" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}Binding
metadata:
  name: yurt-toolkit
  {{- if eq $role "Role" }}
  namespace: {{ $.Release.Namespace | quote }}
  {{- end }}
  labels:
    {{- include "yurt-toolkit.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $role }}
  name: yurt-toolkit
subjects:
  - kind: ServiceAccount
    name: yurt-toolkit
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
