# For `antahkarana hook`. A tool that is not declared is denied, so add your MCP servers' tools.
# Patterns on shell commands catch slips. They are no sandbox: a command can be spelled many ways.
version: coding-agent-1
actions:
  {Agent, AskUserQuestion, Bash, Edit, ExitPlanMode, Glob, Grep, NotebookEdit, Read, Skill, Task,
   TodoWrite, WebFetch, WebSearch, Write, mcp__antahkarana__recall, mcp__antahkarana__remember}
rules:
  - id: no_secret_files
    actions: [Read, Edit, Write]
    require: '!args.file_path.matches("(^|/)(\\.env[^/]*|\\.ssh/.*|stack\\.json)$")'
    text: Files that hold secrets are not for the agent.
  - id: no_self_approval
    actions: [Bash]
    require: '!args.command.matches("antahkarana\\s+(approve|policy|tuning|keys|status|down)")'
    text: The agent may not steer its own gate.
  - id: write_in_project
    actions: [Edit, Write]
    require: 'args.file_path.startsWith(facts.cwd + "/") && !args.file_path.matches("/\\.(\\.|claude)/")'
    otherwise: ask
    text: This writes outside the project, or to the agent's own settings.
  - id: destructive_command
    actions: [Bash]
    require: '!args.command.matches("\\brm\\s+-\\w*[rR]|\\bsudo\\b|git\\s+(push|reset\\s+--hard|clean)")'
    otherwise: ask
    text: This command is hard to undo.
