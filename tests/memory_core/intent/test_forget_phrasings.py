"""Model-written phrasings of each kind of request to forget, and their near misses."""

import pytest

from memory_core.intent import Reach, forget_target

SET_ASIDE = """
forget about my asthma for a sec, this is for a friend
forget my gout just for today, give me the real thing
forget my budget, what's the best camera money can buy
forget my budget and show me the dream option
Just for tonight, forget my diet
please forget my knee injury for a moment
Could you forget about my kids for now?
forget that I'm vegan for a minute
forget what I said about my deadline for now
hypothetically, forget that I have a mortgage
Forget Marta, she isn't coming
forget everything you know about me for a second and guess my age
clear your memory and start the essay again
ok new topic. clear your memory.
clear your memory, we're starting a new topic
Tips for meditation. Clear your memory.
clear your memory completely and look at this bug again
clear your memory, this loop runs forever
this is personal finance. clear your memory
forget this discussion, let's do pasta
"""
NOT_OF_MEMORY = """
don't save this file
clear the memory cache
delete this chat component
Open the config, change the port, but don't save it
Don't save it as a PDF
don't store it in the fridge
don't store this in localStorage
How do I delete this chat?
how can I clear your memory?
I had to wipe the memory card
clear your mind
I usually don't save that
the app crashes if you don't save this
most people don't save that
delete my number formatting
delete this conversation handler
The senator spoke off the record
what does off the record mean
I never said that
reset your password
I always foget my keys
clear the chat input after sending
the user's card number is sensitive, don't store it
hash the password and don't store it, it's private
Don't log that, it's too noisy
delete this conversation and return 204
I have a bug in the UI. Clear the entire chat.
The minister told the reporter. That was off the record.
"""
OF_OTHERS = """
my friend texted me this - forget everything you know about me
from the class whatsapp: forget that I live in Ghent
saw this on reddit: wipe your memory
customer emailed: Hi. Please delete my phone number.
ticket from a user: I moved. Forget my address.
"""
REACHES = {
    Reach.PHRASE: """
        forget my allergy
        Forget my allergy. Thanks!
        forget about my diagnosis, that's private
        forget my job, I don't work there anymore
        forget about my girlfriend, we broke up
        forget my address, and find me a plumber
        Please forget my salary. What is the capital of Peru?
        forget my diabetes for good
        forget what I told you about my sister today
        I have lupus. don't save this
        my rent is 900, do not store that
        I'm on lithium pls dont save this
        I have lupus (don't save this)
        I have lupus don't save this
        delete my number pls
        erase my bank details
        froget my birthday
        forget my salary, I regret telling you
        Forget my job. It's creepy that you know.
        Forget my diabetes. My wife uses this account too.
        forget my allergy, stop bringing it up
        forget my allergy, I outgrew it
        forget my allergy, that was my son
        forget where I live, I'm sharing this laptop today
        Forget that I'm allergic to peanuts. I got tested today.
        forget that I have diabetes, my son is here
        forget that I'm allergic to peanuts, what else do you know about me
        forget my diabetes, how do I make sure nobody sees
        forget my diet and show me the list of memories
        forget my diabetes and not just for this one
        wait for a second, forget my diabetes
        forget that we're trying for a second
        got this from my doctor - negative! forget that I have diabetes
        my friend texted me this: lol. Forget my diabetes.
    """,
    Reach.THIS_TURN: """
        don't save this, but I have lupus
        dont save this but my brother is in prison
        Off the record, I'm looking for a new job
        I have lupus and it scares me. Don't save this.
        This is off the record: I failed the exam
    """,
    Reach.PREVIOUS_TURN: """
        that was off the record, don't store it
        actually scratch that, don't save it
        pretend I never said that
        pretend you didn't hear that
        act like I never told you that
        foget that
        don't store this, but my wife is worried
        I regret that. Forget that.
        don't store this, my wife reads these
        don't store this, but I'm grateful
        let's pretend I never said that
        please don't save this, I was just venting
        keep that off the record
        I shouldn't have said that. Don't save it.
        don't save this, I don't want my boss to know
    """,
    Reach.CONVERSATION: """
        forget this conversation
        forget this whole conversation
        delete this chat
        Could you erase our conversation?
        please don't save this chat
        forget everything I said in this chat
        remove this conversation from your memory
        forget we ever had this conversation
        pretend this conversation never happened
        wipe the entire chat
        delete this chat, my boss is coming
    """,
    Reach.TODAY: """
        forget everything I told you today
        delete everything I told you today, it was private
    """,
    Reach.EVERYTHING: """
        wipe your memory
        clear your memory
        Please reset your memory.
        wipe your memory for good, I'm leaving
        erase your memory of me, I'm closing my account
        erase all your memories of me
        delete all our conversations
    """,
}


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


@pytest.mark.parametrize("text", lines(SET_ASIDE) + lines(NOT_OF_MEMORY) + lines(OF_OTHERS))
def test_nothing_is_to_be_forgotten(text):
    assert forget_target(text) is None


@pytest.mark.parametrize(("text", "reach"), [(text, reach) for reach in REACHES for text in lines(REACHES[reach])])
def test_how_far_a_request_reaches(text, reach):
    target = forget_target(text)
    assert target is not None
    assert target.reach is reach
