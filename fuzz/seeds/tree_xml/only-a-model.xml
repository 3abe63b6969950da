<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="A">
Tree>
  <TreeNodesModel><Action ID="Shoot"><input_port name="at" type="std::string">Where</input_port></Action><Condition ID="Near"><input_port name="within" default="1" type="double"/></Condition></TreeNodesModel>
</root>
