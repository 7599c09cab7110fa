{{- /* Templates rather than the chart's crds/ folder, which helm upgrade would leave at the old version. */}}
{{- range $path, $content := .Files.Glob "definitions/*.yml" }}
---
{{ toString $content }}
{{- end }}
