site_name: Antahkarana
site_description: Memory, an action gate and a receipt for LLM agents.
strict: true
validation: {omitted_files: warn, unrecognized_links: warn, anchors: warn}
theme: {name: mkdocs, highlightjs: false}  # so that it loads nothing from elsewhere
extra_css: [tables.css]
exclude_docs: "*.py\n__pycache__"
nav:
  - Quickstart: index.md
  - How to:
      - Give your model memory: how-to/give-your-model-memory.md
      - Know the person: how-to/know-the-person.md
      - Know when things happen: how-to/know-when.md
      - Answer from documents: how-to/answer-from-documents.md
      - Keep a fact up to date: how-to/keep-a-fact-up-to-date.md
      - Forget a memory or a user: how-to/forget.md
      - Import a file: how-to/import-a-file.md
      - Import another product's export: how-to/import-an-export.md
      - Write a policy: how-to/write-a-policy.md
      - Write rules over history: how-to/write-rules-over-history.md
      - Add your own checks and redactors: how-to/add-your-own-checks.md
      - Ask a person: how-to/ask-a-person.md
      - Use the console: how-to/use-the-console.md
      - Serve several companies: how-to/serve-several-companies.md
      - Carry out an action: how-to/carry-out-an-action.md
      - Guard a function: how-to/guard-a-function.md
      - Find out why: how-to/find-out-why.md
      - Give an auditor the log: how-to/give-an-auditor-the-log.md
      - Use it with an agent framework: how-to/use-it-with-a-framework.md
      - Use it with LangChain and LangGraph: how-to/use-it-with-langchain.md
      - Use it with Pydantic AI: how-to/use-it-with-pydantic-ai.md
      - Use it with the OpenAI Agents SDK: how-to/use-it-with-openai-agents.md
      - Use it from Django or FastAPI: how-to/use-it-from-django-or-fastapi.md
      - Use it as a LangGraph store: how-to/use-it-as-a-langgraph-store.md
      - Test your app: how-to/test-your-app.md
      - Call it over HTTP: how-to/call-it-over-http.md
      - Connect a coding agent: how-to/connect-a-coding-agent.md
      - Gate an MCP server: how-to/gate-an-mcp-server.md
      - Use a language model: how-to/use-a-language-model.md
      - Change the embedding model: how-to/change-the-embedding-model.md
      - Change the tuning: how-to/change-the-tuning.md
      - Deploy: how-to/deploy.md
      - Monitor and scale: how-to/monitor-and-scale.md
      - Back up and upgrade: how-to/back-up-and-upgrade.md
  - Reference:
      - Client: reference/client.md
      - Values: reference/values.md
      - Errors: reference/errors.md
      - Controller: reference/controller.md
      - The policy file: reference/policy-file.md
      - The audit log: reference/audit-log.md
      - Layers: reference/layers.md
      - Command line: reference/cli.md
      - HTTP: reference/http.md
      - Settings and limits: reference/settings.md
      - Capacity: reference/capacity.md
      - Measurements: measurements.md
  - Explanation:
      - The layers: explanation/layers.md
      - How recall ranks: explanation/recall.md
      - How a block is chosen: explanation/context.md
      - The cycles: explanation/cycles.md
      - The controller: explanation/controller.md
      - Design and glossary: design.md
      - Origins: origins.md
  - Contribute: contributing.md
