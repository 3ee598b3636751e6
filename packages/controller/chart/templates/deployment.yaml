apiVersion: apps/v1
kind: Deployment
metadata:
  name: yurt-toolkit
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "yurt-toolkit.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels:
      {{- include "yurt-toolkit.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "yurt-toolkit.labels" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: yurt-toolkit
      {{- include "yurt-toolkit.pod" . | nindent 6 }}
      containers:
        - name: controller
          {{- include "yurt-toolkit.container" . | nindent 10 }}
          args:
            - run-controller
            - {{ printf "--controllers=%s" (.Values.controllers | default "*") | quote }}
            - --working-namespace={{ .Release.Namespace }}
            - --log-level={{ .Values.logLevel }}
            - --health-probe-addr=:{{ .Values.ports.healthProbe }}
            - --metrics-addr=:{{ .Values.ports.metrics }}
            {{- if .Values.webhooks.enabled }}
            - --webhook-service=yurt-toolkit-webhook
            - --webhook-addr=:{{ .Values.ports.webhook }}
            - --webhook-failure-policy={{ .Values.webhooks.failurePolicy }}
            {{- end }}
            {{- if (.Values.edgexCatalogue | default dict).volume }}
            - --edgex-catalogue=/edgex-catalogue
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - name: metrics
              containerPort: {{ .Values.ports.metrics }}
            - name: health
              containerPort: {{ .Values.ports.healthProbe }}
            {{- if .Values.webhooks.enabled }}
            - name: webhook
              containerPort: {{ .Values.ports.webhook }}
            {{- end }}
          livenessProbe:
            httpGet:
              path: /healthz
              port: health
            initialDelaySeconds: 15
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /readyz
              port: health
            periodSeconds: 5
            timeoutSeconds: 5
      {{- with (.Values.edgexCatalogue | default dict).volume }}
          volumeMounts:
            - name: edgex-catalogue
              mountPath: /edgex-catalogue
              readOnly: true
      volumes:
        - name: edgex-catalogue
          {{- toYaml . | nindent 10 }}
      {{- end }}
