{{- /*
The webhooks register themselves, so Helm cannot remove them. This Job does, after an uninstall or
after the upgrade that turns them off. By then the controller may no longer register them again.
*/}}
{{- $hook := "" }}
{{- if .Values.webhooks.enabled }}
  {{- $hook = "post-delete" }}
{{- else if lookup "v1" "Service" .Release.Namespace "yurt-toolkit-webhook" }}
  {{- $hook = "post-upgrade,post-delete" }}
{{- end }}

{{- define "yurt-toolkit.cleanup" -}}
name: yurt-toolkit-cleanup
annotations:
  helm.sh/hook: {{ .hook }}
  helm.sh/hook-weight: {{ .weight | quote }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}

{{- if $hook }}
{{- $first := include "yurt-toolkit.cleanup" (dict "hook" $hook "weight" 0) }}
{{- $then := include "yurt-toolkit.cleanup" (dict "hook" $hook "weight" 1) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- $first | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- $first | nindent 2 }}
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [yurt-toolkit]
    verbs: [delete]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions, customresourcedefinitions/status]
    resourceNames:
      - nodepools.apps.openyurt.io
      - yurtappsets.apps.openyurt.io
      - yurtappdaemons.apps.openyurt.io
      - platformadmins.iot.openyurt.io
    verbs: [update, patch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list]
  # For managedFields and owner references that name a version which is no longer served.
  - apiGroups: [apps.openyurt.io, iot.openyurt.io]
    resources: [nodepools, yurtappsets, yurtappdaemons, platformadmins, nodebuckets]
    verbs: [get, list, patch]
  - apiGroups: ["", apps]
    resources: [services, configmaps, deployments, statefulsets, controllerrevisions]
    verbs: [get, list, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- $first | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: yurt-toolkit-cleanup
subjects:
  - kind: ServiceAccount
    name: yurt-toolkit-cleanup
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- $then | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  template:
    spec:
      serviceAccountName: yurt-toolkit-cleanup
      restartPolicy: OnFailure
      {{- include "yurt-toolkit.pod" . | nindent 6 }}
      containers:
        - name: cleanup
          {{- include "yurt-toolkit.container" . | nindent 10 }}
          args: [install, --no-conversion]
          workingDir: /backup
          volumeMounts:
            - name: backup
              mountPath: /backup
      volumes:
        - name: backup
          emptyDir: {}
{{- end }}
