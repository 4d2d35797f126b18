"""The built-in provider profiles, one YAML file each."""
