services:
  web:
    replicas: many
