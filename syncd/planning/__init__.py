"""From a project to what syncd would do about it: the plan, the guard and the verdict."""
