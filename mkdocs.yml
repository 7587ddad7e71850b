site_name: Antahkarana
site_description: Memory, an action gate and a receipt for LLM agents.
strict: true
validation: {omitted_files: warn, unrecognized_links: warn, anchors: warn}
theme: {name: mkdocs, highlightjs: false}  # so that it loads nothing from elsewhere
extra_css: [tables.css]
nav:
  - Quickstart: index.md
  - How to:
      - Add it to your app: apps.md
      - Write a policy and approve: policy.md
      - Import and export: import.md
      - Plug in agents and models: agents.md
      - Deploy: deploy.md
      - Contribute: contributing.md
  - Reference:
      - Calls, errors and limits: reference.md
      - Layers: layers.md
      - Memory: memory.md
      - Subconscious: subconscious.md
      - HTTP: http.md
      - Controller: controller.md
      - Measurements: measurements.md
      - Capacity: capacity.md
      - Origins: origins.md
  - Discussion:
      - Design and glossary: design.md
