# See docs/kubernetes.md. The Secret named runhost is yours to make.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: runhost
resources:
  - namespace.yaml
  - api.yaml
  - fleet.yaml
  - autoscaler.yaml
images:
  - name: runhost
    newName: registry.example/runhost
    newTag: 0.2.0
