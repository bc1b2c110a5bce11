# What `mnemogate connect` sets in each app's files. Each group of settings is named after its condition: `always`; `new`
# for an empty file; `key`, `no_key` and `model` by the options; `project` in a repository; `personal` or `shared`.
# A null removes a setting. $root is the gateway's address with the user's path, and $base is that with /v1.

claude-code:
  files:
    - path: ~/.claude/settings.json
      folder_variable: CLAUDE_CONFIG_DIR
      always: {env: {ANTHROPIC_BASE_URL: $root}}
      key: {env: {ANTHROPIC_AUTH_TOKEN: $key}}
      model:
        env:
          ANTHROPIC_MODEL: $model
          ANTHROPIC_DEFAULT_OPUS_MODEL: $model
          ANTHROPIC_DEFAULT_SONNET_MODEL: $model
          ANTHROPIC_DEFAULT_HAIKU_MODEL: $model

codex:
  files:
    - path: ~/.codex/config.toml
      folder_variable: CODEX_HOME
      always:
        model_provider: mnemogate
        model_providers: {mnemogate: {name: mnemogate, base_url: $base, wire_api: responses}}
      key: {model_providers: {mnemogate: {experimental_bearer_token: $key, env_key: null}}}
      no_key: {model_providers: {mnemogate: {env_key: OPENAI_API_KEY, experimental_bearer_token: null}}}
      model: {model: $model}

aider:
  files:
    - path: ~/.aider.conf.yml
      always: {openai-api-base: $base}
      key: {openai-api-key: $key}
      model: {model: openai/$model}
    # aider's requests do not say where they are made.
    - path: $checkout/.aider.model.settings.yml
      project: [{name: aider/extra_params, extra_params: {extra_headers: {X-Project-Id: $project}}}]
  note: >-
    Only models whose names begin with openai/ go through the gateway; --model sets one. Run this command in each
    repository, so that aider names its project.

opencode:
  files:
    - path: ~/.config/opencode/opencode.json
      folder_variable: XDG_CONFIG_HOME/opencode
      always: {provider: {openai: {options: {baseURL: $base}}, anthropic: {options: {baseURL: $base}}}}
      key: {provider: {openai: {options: {apiKey: $key}}, anthropic: {options: {apiKey: $key}}}}
      model:
        model: mnemogate/$model
        provider:
          mnemogate:
            npm: "@ai-sdk/openai-compatible"
            options: {baseURL: $base, apiKey: "{env:OPENAI_API_KEY}"}
            models: {$model: {name: $model}}
      key and model: {provider: {mnemogate: {options: {apiKey: $key}}}}
    - path: ~/.config/opencode/plugins/mnemogate.js
      folder_variable: XDG_CONFIG_HOME/opencode/plugins
      always: |
        // Written by `mnemogate connect opencode`.
        import { execFileSync } from "node:child_process"

        function mainCheckout(cwd) {
          try {
            const listed = execFileSync("git", ["worktree", "list", "--porcelain"], { cwd, stdio: "pipe" })
            return listed.toString().match(/^worktree ([ -~]+)\n/)?.[1]
          } catch {}
        }

        export const Mnemogate = async ({ directory }) => {
          const project = mainCheckout(directory)
          return {
            // opencode's requests do not show that a worktree belongs to a repository.
            "chat.headers": async (_, { headers }) => {
              if (project) headers["X-Project-Id"] = project
            },
            // It sends a command's text as if you had typed it. With this mark, memory keeps only the command.
            "command.execute.before": async ({ command, arguments: typed }, { parts }) => {
              const text = "<command-name>/" + command + "</command-name>\n<command-args>" + typed + "</command-args>"
              if (parts[0]?.type === "text") parts.unshift({ type: "text", synthetic: true, text })
            },
          }
        }

open-webui:
  has_accounts: true
  files:
    - path: .env
      overruled_by: [OPENAI_API_BASE_URLS, OPENAI_API_KEYS]
      always: {OPENAI_API_BASE_URL: $base, ENABLE_FORWARD_USER_INFO_HEADERS: "true"}
      key: {OPENAI_API_KEY: $key}
      personal: {OPENAI_API_CONFIGS: '{"0":{"headers":{"$user_header":"$user"}}}'}
      shared: {OPENAI_API_CONFIGS: "{}"}
  note: >-
    Open WebUI takes its connections from the environment only on its first start. After that, enter the address, the
    key and any headers under Admin Panel, Settings, Connections.

librechat:
  has_accounts: true
  files:
    - path: librechat.yaml
      is_mounted: true  # so a container's user must be able to read it
      new: {version: 1.2.8}
      always:
        endpoints:
          custom:
            - name: mnemogate
              baseURL: $base
              apiKey: "${OPENAI_API_KEY}"
              models: {default: [gpt-4o], fetch: true}
              headers: {X-Conversation-Id: "{{LIBRECHAT_BODY_CONVERSATIONID}}"}
      key: {endpoints: {custom: [{name: mnemogate, apiKey: $key}]}}
      model: {endpoints: {custom: [{name: mnemogate, models: {default: [$model]}}]}}
      # The header outranks the id of the account, which LibreChat sends as `user`.
      personal: {endpoints: {custom: [{name: mnemogate, headers: {$user_header: $user}}]}}
      shared:
        endpoints: {custom: [{name: mnemogate, headers: {X-User-Id: "{{LIBRECHAT_USER_ID}}", X-User-Id-Encoded: null}}]}
