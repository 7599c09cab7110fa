# Teaches Argo CD a Tenant's health:
#   kubectl patch configmap argocd-cm -n argocd --patch-file deploy/argocd-health.yaml
# Argo CD runs no check on an object that is being deleted, so DeletionBlocked shows here only for an environment or a
# database. A deleted Tenant stays Progressing, as "Pending deletion", whatever blocks it.
data:
  resource.customizations.health.tenant.example.com_Tenant: |
    local status = obj.status or {}
    local health = {status = "Progressing", message = "waiting for the operator"}
    if status.observedGeneration ~= obj.metadata.generation then
      return health
    end
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "DeletionBlocked" and condition.status == "True" and condition.reason ~= "AwaitingBackup" then
        return {status = "Degraded", message = condition.message}
      elseif condition.type == "Ready" then
        local byStatus = {True = "Healthy", False = "Degraded"}
        health = {status = byStatus[condition.status] or "Progressing", message = condition.message}
      end
    end
    return health
