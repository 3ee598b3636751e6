apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: {{ .Release.Name }}
spec:
  nodepoolSelector:
    matchLabels:
      {{- toYaml .Values.poolLabels | nindent 6 }}
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels:
            app: {{ .Release.Name }}
        spec:
          replicas: {{ .Values.replicas }}
          selector:
            matchLabels:
              app: {{ .Release.Name }}
          template:
            metadata:
              labels:
                app: {{ .Release.Name }}
            spec:
              containers:
                - name: display
                  image: {{ .Values.image }}:{{ .Chart.AppVersion }}
                  resources:
                    {{- toYaml .Values.resources | nindent 20 }}
