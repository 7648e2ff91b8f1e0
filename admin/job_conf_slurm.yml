# The suite's jobs go to Slurm, which shares Galaxy's files. All other jobs stay on Galaxy's machine.
runners:
  local:
    load: galaxy.jobs.runners.local:LocalJobRunner
  slurm:
    load: galaxy.jobs.runners.cli:ShellJobRunner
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
                require: [slurm]
          destinations:
            local:
              runner: local
            slurm:
              runner: slurm
              scheduling:
                require: [slurm]
              params:
                shell_plugin: LocalShell
                job_plugin: Slurm
                job_--cpus-per-task: "{cores}"
                job_--mem: "{round(mem * 1024)}"
                embed_metadata_in_job: false
