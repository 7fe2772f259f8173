- name: libreward_dense
  _target_: libreward.verl_dense.DenseAgentLoop
