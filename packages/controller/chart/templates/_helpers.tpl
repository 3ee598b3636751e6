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
