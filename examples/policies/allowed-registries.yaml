# Images come only from the registries that the ConfigMap at the end lists.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: allowed-registries
spec:
  paramKind:
    apiVersion: v1
    kind: ConfigMap
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [pods]
  variables:
    - name: containers
      expression: object.spec.containers + object.spec.?initContainers.orValue([])
    - name: registries
      expression: params.data.registries.split(',').map(registry, registry.trim())
  validations:
    - expression: >-
        variables.containers.all(c,
          variables.registries.exists(registry, c.image.startsWith(registry + '/')))
      messageExpression: "'Take the image from ' + variables.registries.join(' or ') + '.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: allowed-registries
spec:
  policyName: allowed-registries
  validationActions: [Deny]
  paramRef:
    name: allowed-registries
    namespace: kube-system
    parameterNotFoundAction: Deny
  matchResources:
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: [kube-system]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: allowed-registries
  namespace: kube-system
data:
  registries: registry.example.com, registry.k8s.io
