# Teaches Argo CD a Tenant's health:
#   kubectl patch configmap argocd-cm -n argocd --patch-file deploy/argocd-health.yaml
data:
  resource.customizations.health.tenant.example.com_Tenant: |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "waiting for the operator"}
    end
    local message = ""
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "DeletionBlocked" and condition.status == "True" and condition.reason ~= "AwaitingBackup" then
        return {status = "Degraded", message = condition.message}
      elseif condition.type == "Ready" then
        message = condition.message
      end
    end
    local health = {Active = "Healthy", Degraded = "Degraded"}
    return {status = health[status.phase] or "Progressing", message = message}
