@wording
Feature: What the lead reads
  The other profiles accept any wording. This one pins the sentences, in English and Chinese. A team's
  own sentences, from --wording FILE, take the place of those shown here.

  @WORDING-1
  Rule: Each outcome has its own line and label
    A line names what was observed, and where nothing was, what the lead can do next.

    Scenario: In English
      Given the language is "en"
      Then the stop verdicts read:
        | outcome | label        | line                                                                                                                     |
        | stopped | stopped      | Stopped: the host confirmed that it interrupted a run.                                                                   |
        | idle    | already idle | Nothing was running: the host had no run to interrupt.                                                                   |
        | unknown | unconfirmed  | Unconfirmed: the host took the request and did not say whether a run ended. Call tm_join again to see the child's state. |
        | no-seam | no seam      | Not asked: this host offers no way to interrupt a child. Ask the user to end it from the interface.                      |
        | threw   | failed       | The request failed, so the child may still be running. Try again, or ask the user to end it from the interface.          |
      And the steer verdicts read:
        | outcome     | label                  | line                                                                                                            |
        | steered     | accepted               | Accepted as msg_1 through session.prompt. The child takes it at a step boundary; this does not say that it has. |
        | not-steered | unconfirmed or refused | The line is not known to have reached the child.                                                                |
        | no-seam     | no seam                | Not sent: this host offers no way to steer a child. Wait for its reply, or cancel it and delegate again.        |
      And the unsend verdicts read:
        | outcome   | label     | line                                                                                     |
        | cancelled | withdrawn | Withdrawn: msg_1 left the inbox before the child took it.                                |
        | noop      | no effect | No effect was seen on msg_1: the child may have taken it already, or it was never there. |
        | threw     | failed    | The request failed, so msg_1 may still be waiting. Look with unread.                     |
        | no-seam   | no seam   | Not asked: this host offers no way to take msg_1 back.                                   |
      And the reasons for not steering read:
        | reason      | line                                                                                                              |
        | not-running | Nothing was sent: the child is not running, and a line would start a second run. Pass wake:true if you want that. |
        | parked      | The child settled before it could take the line msg_1, and was not woken.                                         |
        | no-id       | The host named no inbox item. Look with unread before you send the line again.                                    |
        | threw       | The request failed. It may still have taken effect, so look with unread before you send the line again.           |

    Scenario: In Chinese
      Given the language is "zh"
      Then the stop verdicts read:
        | outcome | label    | line                                                                                  |
        | stopped | 已停止   | 已停止：宿主确认中断了一次运行。                                                      |
        | idle    | 本就空闲 | 本就空闲：宿主没有可中断的运行。                                                      |
        | unknown | 未确认   | 未确认：宿主收到了请求，但没有说明是否中断了运行。请再调用 tm_join 查看子代理的状态。 |
        | no-seam | 无接口   | 未发出请求：此宿主没有中断子代理的接口。请让用户在界面上结束它。                      |
        | threw   | 请求失败 | 请求失败，子代理可能仍在运行。请重试，或让用户在界面上结束它。                        |
      And the steer verdicts read:
        | outcome     | label        | line                                                                                      |
        | steered     | 已受理       | 已受理，编号 msg_1，经由 session.prompt。子代理会在步骤之间取走它；这并不表示它已经取走。 |
        | not-steered | 未确认或被拒 | 没有证据表明插话到了子代理那里。                                                          |
        | no-seam     | 无接口       | 未发送：此宿主没有向子代理插话的接口。请等它回复，或取消后重新委派。                      |
      And the unsend verdicts read:
        | outcome   | label    | line                                                            |
        | cancelled | 已撤回   | 已撤回：msg_1 在子代理取走之前离开了收件箱。                    |
        | noop      | 未见效果 | 未见对 msg_1 有任何效果：它可能已被子代理取走，也可能从未存在。 |
        | threw     | 请求失败 | 请求失败，msg_1 可能仍在等待。请用 unread 查看。                |
        | no-seam   | 无接口   | 未发出请求：此宿主没有收回 msg_1 的接口。                       |
      And the reasons for not steering read:
        | reason      | line                                                                               |
        | not-running | 未发送任何内容：子代理不在运行，插话会引发第二次运行。确有此意，请传入 wake:true。 |
        | parked      | 子代理在取走插话 msg_1 之前就结束了，且未被唤醒。                                  |
        | no-id       | 宿主没有给出收件箱条目的编号。重发之前，请先用 unread 查看。                       |
        | threw       | 请求失败，但仍可能已经生效。重发之前，请先用 unread 查看。                         |

  @WORDING-2
  Rule: A count line has a fixed order, and no zeros
    The lead quotes it to the user.

    Scenario Outline: The <action> counts in <language>
      Given the language is "<language>"
      Then the <action> counts "<counts>" read "<line>"

      Examples:
        | language | action | counts                                           | line                                                                |
        | en       | stop   | 1 stopped, 2 idle, 3 unknown, 4 no-seam, 5 threw | Stop: 1 stopped, 2 already idle, 3 unconfirmed, 4 no seam, 5 failed |
        | en       | steer  | 1 steered, 2 not-steered, 3 no-seam              | Steer: 1 accepted, 2 unconfirmed or refused, 3 no seam              |
        | en       | unsend | 1 cancelled, 2 noop, 3 threw, 4 no-seam          | Unsend: 1 withdrawn, 2 no effect, 3 failed, 4 no seam               |
        | en       | stop   | 0 stopped, 2 idle, 0 threw                       | Stop: 2 already idle                                                |
        | zh       | stop   | 1 stopped, 2 idle, 3 unknown, 4 no-seam, 5 threw | 停止：已停止 1, 本就空闲 2, 未确认 3, 无接口 4, 请求失败 5          |
        | zh       | steer  | 1 steered, 2 not-steered, 3 no-seam              | 插话：已受理 1, 未确认或被拒 2, 无接口 3                            |
        | zh       | unsend | 1 cancelled, 2 noop, 3 threw, 4 no-seam          | 撤回：已撤回 1, 未见效果 2, 请求失败 3, 无接口 4                    |
        | zh       | stop   | 0 stopped, 2 idle, 0 threw                       | 停止：本就空闲 2                                                    |

  @WORDING-3
  Rule: Only a success carries the word of success
    A lead skims. And even a steer that succeeded was accepted, not delivered.

    Scenario Outline: In <language>
      Given the language is "<language>"
      Then the label of the stop outcome stopped is in no verdict or count of "idle, unknown, no-seam, threw"
      And the label of the steer outcome steered is in no verdict or count of "not-steered, no-seam"
      And the label of the unsend outcome cancelled is in no verdict or count of "noop, threw, no-seam"
      And no steer verdict says "<delivered>"

      Examples:
        | language | delivered |
        | en       | delivered |
        | zh       | 已送达    |

  @WORDING-4
  Rule: An answer carries the verdict and the count line of its action
    The sentences above are those that the lead really reads.

    Scenario Outline: In <language>
      Given the language is "<language>"
      And a registered child "parser" is working
      When the lead steers "parser" with "Use tabs."
      Then the answer has the steer verdict on "parser" and the count line
      When the lead calls tm_join with {"unsend": "{{parser}}|msg_never"}
      Then the answer has the unsend verdict on "parser" and the count line
      When the lead stops "parser"
      Then the answer has the stop verdict on "parser" and the count line

      Examples:
        | language |
        | en       |
        | zh       |

  @WORDING-5
  Rule: A team's own sentence replaces the catalogue's
    Its prompts and its tests may depend on the very bytes.

    Scenario: One sentence is overridden
      Given the sentence join.stop.no-seam is overridden with "No brakes."
      And the seam "session.interrupt" is off
      And a registered child "parser" is working
      When the lead stops "parser"
      Then the answer's text contains "No brakes."
