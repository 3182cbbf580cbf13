spec_version: 1
name: data_cleaning_env
version: 1.0.0
type: space
runtime: fastapi
app: server.app:app
port: 7860
tasks:
  - {id: basic_cleaning, difficulty: easy, max_steps: 6, grader: issues_and_efficiency}
  - {id: moderate_cleaning, difficulty: medium, max_steps: 10, grader: issues_and_efficiency}
  - {id: full_pipeline, difficulty: hard, max_steps: 15, grader: issues_and_efficiency}
  - {id: easy, difficulty: easy, max_steps: 10, grader: faults_resolved}
  - {id: medium, difficulty: medium, max_steps: 15, grader: faults_resolved}
  - {id: hard, difficulty: hard, max_steps: 25, grader: faults_resolved}
validation:
  reward:
    range: [-1.0, 1.01]
    oracle_tolerance: 0.0
    floor_margin: 0.1
  resources:
    cpu: 1.0
    memory_mb: 4096
    disk_mb: 1024
    episode_timeout_s: 60.0
  capabilities:
    verifier:
      kind: reward_channel
  types:
    tags: [data-cleaning]
