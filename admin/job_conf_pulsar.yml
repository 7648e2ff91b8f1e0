# The suite's jobs go to a Pulsar server that shares no files with Galaxy: Galaxy sends it the code and the
# inputs, and fetches the outputs. All other jobs stay on Galaxy's machine. Fill in url and private_token.
runners:
  local:
    load: galaxy.jobs.runners.local:LocalJobRunner
  pulsar:
    load: galaxy.jobs.runners.pulsar:PulsarRESTJobRunner
execution:
  default: tpv
  environments:
    tpv:
      runner: dynamic_tpv
      tpv_configs:
        - config/tpv_deepautoglioma.yml
        - tools:
            .*deepautoglioma_:
              scheduling:
                require: [pulsar]
          destinations:
            local:
              runner: local
            pulsar:
              runner: pulsar
              scheduling:
                require: [pulsar]
              params:
                url: PULSAR_URL
                private_token: PULSAR_TOKEN
                default_file_action: transfer
                dependency_resolution: remote
              env:
                GALAXY_SLOTS: "{cores}"
                GALAXY_MEMORY_MB: "{round(mem * 1024)}"
