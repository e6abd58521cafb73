package annotation

// RequiredRights, on an operator's Deployment, holds the RBAC rules that the
// chart worked out for it, and the arguments that it worked them out for.
const RequiredRights Key = "fleetops.dev/required-rights"
