<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="A">
  <!-- note -->
  <BehaviorTree ID="A"><ReactiveFallback name="top"><Inverter><Near within="2" _skipIf="a&lt;b"/></Inverter>
    <Parallel success_count="1" failure_count="1"><Repeat num_cycles="3"><Sleep msec="100"/></Repeat><Timeout msec="50"><Shoot at="{enemy}"/></Timeout></Parallel>
    <SubTree ID="B" _autoremap="true"/></ReactiveFallback></BehaviorTree>
  <BehaviorTree ID="B"><RetryUntilSuccessful num_attempts="2"><Sequence><AlwaysFailure/><Action ID="Shoot"/></Sequence></RetryUntilSuccessful></BehaviorTree>
  <TreeNodesModel><Action ID="Shoot"><input_port name="at" type="std::string">Where</input_port></Action><Condition ID="Near"><input_port name="within" default="1" type="double"/></Condition></TreeNodesModel>
</root>
