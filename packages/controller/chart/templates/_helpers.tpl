{{/*
Objects have fixed names on purpose. A cluster has one set of webhooks, and the shared ClusterRole
name makes Helm refuse a second release.
*/}}

{{- define "yurt-toolkit.selector" -}}
app.kubernetes.io/name: yurt-toolkit
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "yurt-toolkit.labels" -}}
{{ include "yurt-toolkit.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/*
The controllers that run, separated by spaces. As for --controllers, the first "name" or "-name"
decides, and "*" or an empty list turns on the rest.
*/}}
{{- define "yurt-toolkit.controllers" -}}
{{- $longNames := dict
  "nodepool" "nodepool-controller"
  "yurtappset" "yurt-app-set-controller"
  "yurtappdaemon" "yurt-app-daemon-controller"
  "platformadmin" "platform-admin-controller"
}}
{{- $items := .Values.controllers | default "" | nospace | splitList "," | compact }}
{{- $running := list }}
{{- range $name, $longName := $longNames }}
  {{- $runs := or (empty $items) (has "*" $items) }}
  {{- range reverse $items }}
    {{- if has (trimPrefix "-" .) (list $name $longName) }}
      {{- $runs = not (hasPrefix "-" .) }}
    {{- end }}
  {{- end }}
  {{- if $runs }}
    {{- $running = append $running $name }}
  {{- end }}
{{- end }}
{{- if empty $running }}
  {{- $names := keys $longNames | sortAlpha | join ", " }}
  {{- fail (printf "The value \"controllers\" leaves none to run. Add \"*\", or name some of %s." $names) }}
{{- end }}
{{- join " " $running }}
{{- end }}

{{/* What the controller's pod and the cleanup's have in common. */}}
{{- define "yurt-toolkit.pod" -}}
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  # Before Kubernetes 1.19, only this makes the token readable to a user other than root.
  fsGroup: 1000
  {{- if semverCompare ">=1.19.0-0" .Capabilities.KubeVersion.Version }}
  seccompProfile:
    type: RuntimeDefault
  {{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- range $field := list "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- with index $.Values $field }}
{{ dict $field . | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- define "yurt-toolkit.container" -}}
{{- $repository := required "No image is published. Build the project's Dockerfile, push it, and pass --set image.repository=NAME." .Values.image.repository -}}
{{- /* Helm reads a tag such as 20250131 as a number, and would print it with an exponent. */ -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion | toJson | trimAll "\"" -}}
image: {{ printf "%s:%s" $repository $tag | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
resources:
  {{- toYaml .Values.resources | nindent 2 }}
{{- end }}
