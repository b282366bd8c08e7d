<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="5" time="0.030" timestamp="2027-01-02T08:48:35.238096+00:00" hostname="runner"><testcase classname="test_support" name="test_hours" time="0.000" /><testcase classname="test_support" name="test_size[small]" time="0.000" /><testcase classname="test_support" name="test_size[extra large]" time="0.000" /><testcase classname="test_support.TestRefund" name="test_window" time="0.000" /><testcase classname="test_support.TestRefund" name="test_postage" time="0.000"><failure message="AssertionError: assert 'free' in 'You pay the postage.'">self = &lt;test_support.TestRefund object at 0x7f368399d1f0&gt;

    def test_postage(self) -&gt; None:
&gt;       assert "free" in "You pay the postage."
E       AssertionError: assert 'free' in 'You pay the postage.'

test_support.py:18: AssertionError</failure></testcase></testsuite></testsuites>