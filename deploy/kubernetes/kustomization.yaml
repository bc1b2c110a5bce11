apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [config.yaml, gateway.yaml, worker.yaml]
images:
  - {name: mnemogate, newName: registry.example.com/mnemogate, newTag: 0.1.0}  # where you pushed your build
