{{- $repository := required "No image is published. Build the project's Dockerfile, push it, and pass --set image.repository=NAME." .Values.image.repository -}}
{{- /* Helm reads a tag such as 20250131 as a number, and would print it with an exponent. */ -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion | toJson | trimAll "\"" -}}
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
      containers:
        - name: controller
          image: {{ printf "%s:%s" $repository $tag | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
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
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
      {{- with (.Values.edgexCatalogue | default dict).volume }}
          volumeMounts:
            - name: edgex-catalogue
              mountPath: /edgex-catalogue
              readOnly: true
      volumes:
        - name: edgex-catalogue
          {{- toYaml . | nindent 10 }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- range $field := list "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with index $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
