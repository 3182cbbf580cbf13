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
  - {id: repair_easy, difficulty: easy, max_steps: 30, grader: net_repair}
  - {id: repair_medium, difficulty: medium, max_steps: 60, grader: net_repair}
  - {id: repair_hard, difficulty: hard, max_steps: 100, grader: net_repair}
  - {id: hospital, difficulty: medium, max_steps: 150, grader: net_repair}
  - {id: beers, difficulty: medium, max_steps: 100, grader: net_repair}
  - {id: flights, difficulty: hard, max_steps: 100, grader: net_repair}
  - {id: sat_results, difficulty: hard, max_steps: 100, grader: net_repair}
  - {id: ev_stations, difficulty: hard, max_steps: 120, grader: net_repair}
  - {id: zip_lookup, difficulty: hard, max_steps: 60, grader: net_repair}
  - {id: grocery_stores, difficulty: hard, max_steps: 150, grader: net_repair}
  - {id: alcohol_survey, difficulty: hard, max_steps: 100, grader: net_repair}
  - {id: mrsa_hospitals, difficulty: hard, max_steps: 150, grader: net_repair}
  - {id: custom, difficulty: medium, max_steps: 1000, grader: net_repair_or_quality}
validation:
  reward:
    # A step's reward by default. A classic task adds 0.01 for progress, so the oracle's 1 is that far from the top.
    # With "reward": "dense" at reset, one step pays from -2 to 2 and an episode's sum stays within -1 and 1.
    range: [-1.0, 1.01]
    oracle_tolerance: 0.01
    floor_margin: 0.5
  resources:
    cpu: 1.0
    memory_mb: 4096
    disk_mb: 1024
    episode_timeout_s: 60.0
  task_distribution:
    # The version of the generator. With a task, a split and a seed it fixes every byte of a table.
    dataset_version: "1"
  capabilities:
    verifier:
      kind: reward_channel
    oracle:
      form: script
      location: validation/oracle.sh
    rubric_tree: true
    task_api: true
    declared_task_count: {train: 900000, validation: 900, test: 900}
    # The tools of the default task. A session lists those of the task that it is playing.
    declared_tools: [read_task, fill_missing, drop_duplicates, convert_dtype, normalize_category, create_feature]
  types:
    tags: [data-cleaning]
