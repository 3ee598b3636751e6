{{- if .Values.webhooks.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: yurt-toolkit-webhook
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "yurt-toolkit.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "yurt-toolkit.selector" . | nindent 4 }}
  ports:
    - name: https
      port: 443
      targetPort: webhook
{{- end }}
