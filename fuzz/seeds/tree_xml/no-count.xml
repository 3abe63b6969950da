<root><BehaviorTree><Repeat><A/></Repeat></BehaviorTree></root>
